// Files, child processes and signals. However the driver ends, it leaves nothing behind.
#pragma once

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

namespace driver {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

// The command ends with this message, and status 2. An empty one has been printed already.
struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline Words& operator+=(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}
inline Words operator+(Words words, const Words& more) {
  return words += more;
}

inline std::string read_file(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

// The folder in which the checker was built.
inline const fs::path& tools() {
  static const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
  return folder;
}

class Workplace {
 public:
  Workplace() {
    const char* const chosen = std::getenv("TMPDIR");
    const fs::path parent = chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
    std::string name = fs::absolute(parent / "kernelcheck.XXXXXX");
    if (mkdtemp(name.data()) == nullptr) {
      throw Failure("cannot write in '" + parent.string() + "': " + std::strerror(errno) +
                    ". TMPDIR names another folder");
    }
    folder_ = name;
    sigemptyset(&stops_);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&stops_, signal);
    pthread_sigmask(SIG_BLOCK, &stops_, nullptr);
    std::thread(&Workplace::answer_signals, this).detach();
  }
  Workplace(const Workplace&) = delete;
  Workplace& operator=(const Workplace&) = delete;
  ~Workplace() {
    mutex_.lock();  // For good: a signal now has nothing left to end.
    remove_folder();
  }

  [[nodiscard]] std::string file(const std::string& name) const { return folder_ / name; }

  // Returns its status as a shell would. With a `log`, its messages go there.
  int run(Words command, const std::string& log = "") {
    std::vector<char*> arguments;
    for (std::string& word : command) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    std::unique_lock lock(mutex_);
    // NOLINTBEGIN(clang-analyzer-*fork): the child only execs.
    const pid_t child = vfork();
    if (child == 0) become(arguments, log.c_str());
    // NOLINTEND(clang-analyzer-*fork)
    if (child < 0) throw Failure("cannot start " + command[0] + ": " + std::strerror(errno));
    children_.insert(child);
    lock.unlock();
    int status = 0;
    waitpid(child, &status, 0);
    lock.lock();
    children_.erase(child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }

  // From here on the child answers a signal, and says where it was.
  void leave_signals_to_child() {
    const std::lock_guard lock(mutex_);
    child_answers_ = true;
  }

 private:
  [[noreturn]] void become(const std::vector<char*>& arguments, const char* log) const {
    pthread_sigmask(SIG_UNBLOCK, &stops_, nullptr);
    if (*log != '\0')
      dup2(open(log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600), STDERR_FILENO);
    execvp(arguments[0], arguments.data());
    dprintf(STDERR_FILENO, "kernelcheck: cannot run %s: %s\n", arguments[0], std::strerror(errno));
    _exit(127);
  }

  void remove_folder() const {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }

  [[noreturn]] void answer_signals() {
    for (int signal = 0;;) {
      sigwait(&stops_, &signal);
      const std::lock_guard lock(mutex_);
      for (const pid_t child : children_) kill(child, child_answers_ ? signal : SIGKILL);
      if (child_answers_ && !children_.empty()) continue;
      remove_folder();
      _exit(128 + signal);
    }
  }

  fs::path folder_;
  sigset_t stops_{};
  std::mutex mutex_;
  std::set<pid_t> children_;
  bool child_answers_ = false;
};

}  // namespace driver
