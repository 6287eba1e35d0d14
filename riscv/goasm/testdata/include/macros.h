#ifndef MACROS_H
#define MACROS_H
#define TWICE(x) x; x
#define FIELD 24
#endif
