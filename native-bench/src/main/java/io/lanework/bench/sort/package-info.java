/** Benchmarks of sorts and merges. */
@NullMarked
package io.lanework.bench.sort;

import org.jspecify.annotations.NullMarked;
