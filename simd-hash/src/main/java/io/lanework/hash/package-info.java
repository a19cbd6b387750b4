/** Hash functions and hash tables. The rules in {@link io.lanework.kernels} apply. */
@NullMarked
package io.lanework.hash;

import org.jspecify.annotations.NullMarked;
