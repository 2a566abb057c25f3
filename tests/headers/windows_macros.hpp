#pragma once

// <windows.h>, or elsewhere those of its macros that a library is likely to trip on.

#ifdef _WIN32
#include <windows.h>
#else
#define near
#define far
#define pascal
#define cdecl
#define interface struct
#define hyper long long
#define IN
#define OUT
#define OPTIONAL
#define CONST const
#define ERROR 0
#define IGNORE 0
#define INFINITE 0xFFFFFFFF
#define ABSOLUTE 1
#define RELATIVE 2
#define Yield()
#endif

// MinGW leaves these out, and Microsoft's headers have them.
#ifndef small
#define small char
#endif
#ifndef min
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
#endif
