/** Sorting networks, merges and sorts. The rules in {@link io.lanework.kernels} apply. */
@NullMarked
package io.lanework.sort;

import org.jspecify.annotations.NullMarked;
