/** Equi-joins of columns. Start at {@link io.lanework.joins.Join}. The rules in {@link io.lanework.kernels} apply. */
@NullMarked
package io.lanework.joins;

import org.jspecify.annotations.NullMarked;
