/** The aggregate functions. Each keeps a slot for each group, and can write its state as a column and merge such a column again. */
@NullMarked
package io.lanework.aggregate.internal.function;

import org.jspecify.annotations.NullMarked;
