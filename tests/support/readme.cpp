// The README's program, which checks its own result.
#include "snippets/README_1.inc"
