# Builds the checker, in a folder that holds a copy of checker/ and platform/. start.sh runs it.
# CLANG compiles the checked programs and their library. NATIVE compiles the tools themselves.
# KERNELCHECK_RUNTIME_FLAGS, from the environment, can put the runtime under a sanitizer.
NATIVE := $(LLVM)/bin/clang++
CLANG := $(NATIVE)

OWN := -std=c++17 -fPIC -DHIP_CPU_OBSERVED -isystem platform/cpu -isystem checker/include -idirafter $(LLVM)/include
RUNTIME := $(OWN) -DHIP_CPU_BUILDING_CORE -Ichecker/runtime -ftls-model=initial-exec -fno-plt \
  -fno-semantic-interposition -fvisibility-inlines-hidden
TOOLS := -std=c++17 -fPIC -fno-rtti -isystem platform/cpu -isystem checker/include -isystem $(LLVM)/include
HOT := async_copies blas blocks host_hooks matrices residents spaces split_barriers thread_instructions workers
COLD := $(filter-out $(HOT),$(basename $(notdir $(wildcard checker/runtime/*.cpp))))

.INTERMEDIATE: indices.o hot.o cold.o lower.o main.o
all: libchecker.so plugin.so driver include

# Each is one translation unit, which is much faster. Only what runs for each access is optimised.
hot.o:
	printf '#include <%s.cpp>\n' $(HOT) | $(CLANG) -w $(RUNTIME) -O2 $(KERNELCHECK_RUNTIME_FLAGS) -c -x c++ - -o $@
cold.o:
	printf '#include <%s.cpp>\n' $(COLD) | $(CLANG) -w $(RUNTIME) $(KERNELCHECK_RUNTIME_FLAGS) -c -x c++ - -o $@
# With this, gdb knows threadIdx and its kin.
indices.o:
	$(CLANG) -w $(RUNTIME) -g -c -x c++ -include kernelcheck/keywords.hpp -include hip/detail/language.hpp /dev/null -o $@

# It is bound to its own functions, since the program's copies of std:: code call hooks.
libchecker.so: indices.o hot.o cold.o
	$(CLANG) $(KERNELCHECK_RUNTIME_FLAGS) -shared -Wl,-Bsymbolic-functions,-soname,$@ $^ -o $@

plugin.so:
	$(NATIVE) -w $(TOOLS) -shared checker/lower/source/plugin.cpp -o $@
lower.o:
	$(NATIVE) -w $(TOOLS) -c checker/lower/lower.cpp -o $@
main.o:
	$(NATIVE) -w $(TOOLS) -DCLANG='"$(CLANG)"' -DTARGET="\"$$($(CLANG) -dumpmachine)\"" -c checker/driver/main.cpp -o $@
driver: lower.o main.o
	$(NATIVE) $^ -L$(LLVM)/lib -Wl,-rpath,$(LLVM)/lib $$($(LLVM)/bin/llvm-config --link-shared --libs) -pthread -o $@

# CUDA's names are the nvidia platform's turned round. Most of its headers only include others.
include:
	mkdir -p $@
	sed -n 's/^#define \(\w*\) \(\w*\)$$/#ifndef \2\n#define \2 \1\n#endif/p' platform/names.h >$@/cuda_names.h
	grep -v '^#' checker/driver/cuda_headers.txt | while read -r name included; do \
	  mkdir -p $$(dirname $@/$$name) && printf '#include <%s>\n' $$included >$@/$$name; done
