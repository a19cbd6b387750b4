/** The work behind {@code Predicates}. A {@code RowTest} sets a bit for each row of a batch, and {@code PredicateScan} adds the nulls. */
@NullMarked
package io.lanework.kernels.internal.predicate;

import org.jspecify.annotations.NullMarked;
