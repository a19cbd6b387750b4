/** Benchmarks of single kernels, each beside its peer. */
@NullMarked
package io.lanework.bench.kernels;

import org.jspecify.annotations.NullMarked;
