/** What HotSpot needs to run kernels fast: the choice of vector or scalar code, the warm-up, and every workaround for C2. */
@NullMarked
package io.lanework.kernels.internal.jit;

import org.jspecify.annotations.NullMarked;
