/** Sorting kernels and their drivers, for signed integers in ascending order. Not API. */
@NullMarked
package io.lanework.sort.internal;

import org.jspecify.annotations.NullMarked;
