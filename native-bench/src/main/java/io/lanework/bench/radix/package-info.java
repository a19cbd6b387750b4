/** Histograms, partitioners and the radix sort, beside plain loops and fastutil. */
@NullMarked
package io.lanework.bench.radix;

import org.jspecify.annotations.NullMarked;
