/**
 * Moves rows through the stages of a join. Not API.
 *
 * <p>A {@link BuildSide} holds what outlasts the probe rows. A {@link ProbeSide} is one input of probe rows, and lists the {@link
 * ProbePass passes} that they make. A {@link ProbeOperator} runs a pass on one worker, and can stop after any batch. The package {@code table} runs these for batches; the {@link JoinDriver} runs them for whole columns, on all workers.
 */
@NullMarked
package io.lanework.joins.internal.driver;

import org.jspecify.annotations.NullMarked;
