// Complex arithmetic on float2 and double2, for kernels in the portable dialect.
#ifndef YOKE_COMPLEX_H
#define YOKE_COMPLEX_H

DEVICE_FN float complex_absf(float2 z) { return hypot(z.x, z.y); }

#endif
