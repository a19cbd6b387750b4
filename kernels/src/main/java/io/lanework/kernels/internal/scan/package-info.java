/** Kernels that pass once over a column. Not API. */
@NullMarked
package io.lanework.kernels.internal.scan;

import org.jspecify.annotations.NullMarked;
