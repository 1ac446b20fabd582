#include <detent.h>
