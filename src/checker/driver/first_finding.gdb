# Runs the program to its first finding, and goes up to the user's own frame.
set breakpoint pending on
set print inferior-events off
set print thread-events off
handle SIGSEGV SIGBUS SIGFPE SIGILL SIG34 SIG35 nostop noprint pass
break kernelcheck_found
commands
  silent
  up (int)kernelcheck_depth
end
run
