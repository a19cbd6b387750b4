/** Histograms and partitioners. The rules in {@link io.lanework.kernels} apply. */
@NullMarked
package io.lanework.radix;

import org.jspecify.annotations.NullMarked;
