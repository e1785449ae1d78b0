NVCC ?= nvcc
FLAGS := -O3 -lineinfo -std=c++17 -gencode arch=compute_80,code=sm_80 -Xcompiler -Wall,-fPIC -MMD

check: check_reverse check_twice

check_%: tests
	LD_LIBRARY_PATH=. ./tests $*

tests: test.o libreverse.a libtwice.so
	$(NVCC) test.o -L. -lreverse -ltwice -o $@

libreverse.a: reverse.o
	$(NVCC) -lib $^ -o $@

libtwice.so: twice.o
	$(NVCC) -shared $^ -o $@

%.o: %.cu
	$(NVCC) $(FLAGS) -c $<

%.o: %.cpp
	$(NVCC) $(FLAGS) -c $<

-include $(wildcard *.d)
