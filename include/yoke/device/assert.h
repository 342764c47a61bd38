// static_assert(condition, "message"), at file scope or in a function.
#ifndef YOKE_ASSERT_H
#define YOKE_ASSERT_H

#if !defined(__cplusplus) && !defined(static_assert)
#define static_assert _Static_assert
#endif

#endif
