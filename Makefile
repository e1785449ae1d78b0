define HELP
make          build ./exe, the sample
make run      build and run it
make lessons  verify every lesson; on a GPU, time them too
make check    run the sample, or FILE=program.cpp, under the checker (no GPU needed)
make bench    time the library beside a copy (needs a GPU)
make test     build and run the tests (needs CMake)
make clean    remove what make built

ARGS=...                 arguments for the program that runs; try ARGS=--help
PLATFORM=amd|nvidia|cpu  default: by the GPU that is present
ARCH=gfx90a|sm_90|...    default: that of the GPU that is present
endef

SHELL := bash
BUILD := build-make
HEADERS := $(shell find src -name '*.h' -o -name '*.hpp')
CXXFLAGS ?= -O2
FILE ?= src/main.cpp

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

# FILE and ARGS stay text: make does not expand them, and xargs splits ARGS without a shell.
override FILE := $(value FILE)
override ARGS := $(value ARGS)
export FILE ARGS HELP
SPLIT_ARGS := xargs -a <(printf %s "$$ARGS")
WITH_ARGS := $(SPLIT_ARGS) true 2>/dev/null || { echo "error: ARGS has an unmatched quote" >&2; exit 2; }; $(SPLIT_ARGS)

.PHONY: run lessons check bench test clean help FORCE

exe: src/main.cpp $(HEADERS) $(BUILD)/command
	$(COMPILE) $< -o $@

$(BUILD)/lessons $(BUILD)/bench: $(BUILD)/%: src/%/main.cpp $(HEADERS) $(BUILD)/command
	$(COMPILE) -Isrc $< -o $@ -lpthread $(LDLIBS)

$(BUILD)/mistake_%: src/mistakes/%.cpp $(HEADERS) $(BUILD)/command
	$(COMPILE) $< -o $@

# Rewritten, and so newer than the programs, whenever the compiler line changes.
$(BUILD)/command: FORCE
	@echo "platform: $(PLATFORM)"
	@mkdir -p $(BUILD)
	@echo '$(COMPILE)' | cmp -s - $@ || echo '$(COMPILE)' > $@

run: exe
	@$(WITH_ARGS) ./exe

lessons bench: %: $(BUILD)/%
	@$(WITH_ARGS) $<

check:
	@CHECKER_BUILD_DIR=$(BUILD)/checker $(WITH_ARGS) bash src/checker/driver/kernelcheck $(if $(filter-out 0,$(BANKS)),--banks) "$$FILE" --

test:
	@command -v cmake >/dev/null || { echo "make test needs CMake 3.24 or later." >&2; exit 1; }
	cmake -S . -B $(BUILD)/$(PLATFORM) -DDYNAMIC_SHARED_PLATFORM=$(PLATFORM) '-DDYNAMIC_SHARED_ARCH=$(ARCH)'
	MAKEFLAGS= MAKELEVEL= cmake --build $(BUILD)/$(PLATFORM) --parallel $$(nproc)
	@$(WITH_ARGS) ctest --test-dir $(BUILD)/$(PLATFORM) --output-on-failure --parallel $$(nproc)

clean:
	rm -rf exe $(BUILD)

help:
	@echo "$$HELP"
