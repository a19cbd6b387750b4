/** {@link io.lanework.aggregate.GroupBy} and its results. The rules for memory, threads and errors are those of {@link io.lanework.kernels}. */
@NullMarked
package io.lanework.aggregate;

import org.jspecify.annotations.NullMarked;
