define HELP
make           build ./exe, the sample
make run       build and run it
make first     run the tutorial's first program
make lessons   verify every lesson, and time it on a GPU or count its costs without one
make exercise  judge the first unsolved exercise (no GPU needed)
make watch     judge it whenever you save it, and go on to the next after a pass
make hint      give a hint for it
make list      list the exercises, and which are solved
make time      time exercise N on a GPU, whether or not it passes
make grade     print CSV marks for each student in DIR, or with N for each file
make check     run the sample under the checker (no GPU needed)
make bench     time the library beside a copy (needs a GPU)
make book      build the docs as a web site
make setup     install what the checker, the course and the tests need
make test      build and run the tests
make clean     remove what make built; your exercises stay

ARGS=...                 arguments for the program that runs; try ARGS=--help
N=3                      the exercise to judge, hint at, time or grade
FILE=program.cpp         the program to check, or with N another answer to judge
DIR=class                the folder to grade; docs/teaching.md has more for make grade
QUICK=1                  make check takes short cuts, for a program of full size
BANKS=1                  make check also shows each thread's bank
PICTURE=banks.svg        make check or make exercise also draws the costly accesses
REPLAY=run.html          make check also writes a page that plays the run
PLATFORM=amd|nvidia|cpu  default: by the GPU that is present
ARCH=gfx942|sm_90|...    the GPU to compile for, or for the checker to model
endef

SHELL := bash
BUILD := build-make
HEADERS := $(shell find src -name '*.h' -o -name '*.hpp')
CXXFLAGS ?= -O2
CHECKER_BUILD_DIR ?= $(BUILD)/checker
JUDGE_PROGRESS ?= $(BUILD)/progress

ifndef PLATFORM
  PLATFORM := $(shell sh src/platform/detect.sh)
endif

ifeq ($(PLATFORM),amd)
  COMPILE := hipcc $(addprefix --offload-arch=,$(ARCH))
else ifeq ($(PLATFORM),nvidia)
  COMPILE := nvcc -x cu -arch=$(or $(ARCH),native) -Isrc/platform/nvidia
  $(BUILD)/bench: LDLIBS += -lcublas
else ifeq ($(PLATFORM),cpu)
  COMPILE := $(CXX) -Isrc/platform/cpu
else
  $(error PLATFORM must be amd, nvidia or cpu, not '$(PLATFORM)')
endif
COMPILE := $(strip $(COMPILE) -std=c++17 $(CXXFLAGS))

# These stay text: make does not expand them, and xargs splits ARGS without a shell.
TEXTS := FILE ARGS DIR N PICTURE REPLAY STUDENT EXERCISES POINTS GRADESCOPE
$(foreach text,$(TEXTS),$(eval override $(text) := $$(value $(text))))
export $(TEXTS) HELP CHECKER_BUILD_DIR JUDGE_PROGRESS
SPLIT_ARGS := xargs -a <(printf %s "$$ARGS")
WITH_ARGS := $(SPLIT_ARGS) true 2>/dev/null || { echo "error: ARGS has an unmatched quote" >&2; exit 2; }; $(SPLIT_ARGS)

# Some shells export an ARCH of their own, such as x86_64.
MODEL := $(if $(filter environment,$(origin ARCH)),$(filter sm_% gfx%,$(ARCH)),$(filter-out native,$(ARCH)))
# With these folders, an edited copy of the sample or of a mistake builds anywhere.
export COURSE_FOLDERS := -idirafter src -idirafter src/support -idirafter src/mistakes
KERNELCHECK := bash src/checker/driver/kernelcheck $(COURSE_FOLDERS) $(addprefix --arch ,$(MODEL))

.PHONY: run first lessons exercise watch hint list time grade check bench book setup test clean help FORCE

exe: src/main.cpp $(HEADERS) $(BUILD)/command
	$(COMPILE) $< -o $@

$(BUILD)/lessons $(BUILD)/bench: $(BUILD)/%: src/%/main.cpp $(HEADERS) $(BUILD)/command
	$(COMPILE) -Isrc $< -o $@ -lpthread $(LDLIBS)

$(BUILD)/first: src/lessons/00_first_program.cpp $(HEADERS) $(BUILD)/command
	$(COMPILE) $< -o $@

$(BUILD)/mistake_%: src/mistakes/%.cpp $(HEADERS) $(BUILD)/command
	$(COMPILE) $< -o $@

# Rewritten, and so newer than the programs, whenever the compiler line changes.
$(BUILD)/command: FORCE
	@echo "platform: $(PLATFORM)"
	@mkdir -p $(BUILD)
	@echo '$(COMPILE)' | cmp -s - $@ || echo '$(COMPILE)' > $@

run: exe
	@$(WITH_ARGS) ./exe

first bench: %: $(BUILD)/%
	@$(WITH_ARGS) $<

ifeq ($(PLATFORM),cpu)
lessons:
	@$(WITH_ARGS) $(KERNELCHECK) --no-counts src/lessons/main.cpp --
else
lessons: $(BUILD)/lessons
	@$(WITH_ARGS) $<
exercise watch hint time: export GPU_COMPILE := $(COMPILE)
endif

exercise watch hint list time:
	@exec bash src/exercises/judge/judge.sh $@

grade:
	@exec bash src/exercises/judge/grade.sh

check:
	@file=$${FILE:-src/main.cpp}; [[ $$file != [-@]* ]] || file=./$$file; \
	$(WITH_ARGS) $(KERNELCHECK) $(if $(filter-out 0,$(BANKS)),--banks) $(if $(filter-out 0,$(QUICK)),--quick) \
	  $${PICTURE:+"--picture=$$PICTURE"} $${REPLAY:+"--replay=$$REPLAY"} "$$file" --

book:
	@bash docs/book/build.sh

# Where make setup has used conda-forge, CMake is there too.
setup test: PATH := $(PATH):$(or $(XDG_DATA_HOME),$(HOME)/.local/share)/kernelcheck/llvm/bin

setup:
	@bash src/checker/driver/setup.sh

test: | $(filter setup,$(MAKECMDGOALS))
	@command -v cmake >/dev/null || { echo "make test needs CMake 3.24 or later: run make setup." >&2; exit 1; }
	cmake -S . -B $(BUILD)/$(PLATFORM) -DDYNAMIC_SHARED_PLATFORM=$(PLATFORM) '-DDYNAMIC_SHARED_ARCH=$(ARCH)'
	MAKEFLAGS= MAKELEVEL= cmake --build $(BUILD)/$(PLATFORM) --parallel $$(nproc)
	@$(WITH_ARGS) ctest --test-dir $(BUILD)/$(PLATFORM) --output-on-failure --parallel $$(nproc)

clean:
	rm -rf exe $(BUILD)

help:
	@echo "$$HELP"
