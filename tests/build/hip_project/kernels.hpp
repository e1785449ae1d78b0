// Each changes 64 numbers in device memory.
#pragma once

void reverse(int* numbers);
void twice(int* numbers);
