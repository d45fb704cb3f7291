// Replaces operator new and delete with mimalloc's: crawls and requests make many small, short-lived objects.

#include <mimalloc-new-delete.h>
