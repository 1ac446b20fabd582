#include <detent.h>
#include <detent_predict.h>
