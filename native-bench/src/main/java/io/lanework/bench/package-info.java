/** What all benchmarks share. */
@NullMarked
package io.lanework.bench;

import org.jspecify.annotations.NullMarked;
