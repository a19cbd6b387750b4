/** The choice between a vector kernel and its scalar twin. Not API. */
@NullMarked
package io.lanework.kernels.internal.simd;

import org.jspecify.annotations.NullMarked;
