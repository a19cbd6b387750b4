/** Runs benchmarks one case at a time, and computes figures from their results. */
@NullMarked
package io.lanework.bench.lab;

import org.jspecify.annotations.NullMarked;
