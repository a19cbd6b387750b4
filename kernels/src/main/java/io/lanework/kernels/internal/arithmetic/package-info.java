/**
 * The kernels behind {@code Arithmetic}. Operands of every type and encoding are read into arrays of longs, a few
 * hundred rows at a time, and the loops over those are so plain that C2 turns them into vector code. So there is no
 * vector twin here, and nothing to warm up.
 */
@NullMarked
package io.lanework.kernels.internal.arithmetic;

import org.jspecify.annotations.NullMarked;
