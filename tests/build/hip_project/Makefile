HIPCC ?= hipcc
FLAGS := -O2 -g -Wall --offload-arch=gfx90a:xnack- -munsafe-fp-atomics -fPIC -MD -MP

check: check_reverse check_twice

check_%: tests
	LD_LIBRARY_PATH=. ./tests $*

tests: test.o libreverse.a libtwice.so
	$(HIPCC) test.o libreverse.a -L. -ltwice -o $@

libreverse.a: reverse.o
	$(AR) rcs $@ $^

libtwice.so: twice.cpp
	$(HIPCC) $(FLAGS) -shared $< -o $@

%.o: %.hip
	$(HIPCC) $(FLAGS) -c $< -o $@

%.o: %.cpp
	$(HIPCC) $(FLAGS) -c $< -o $@

-include $(wildcard *.d)
