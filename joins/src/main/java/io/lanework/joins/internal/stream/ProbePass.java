package io.lanework.joins.internal.stream;

import io.lanework.hash.internal.scheme.TableFormat;
import io.lanework.joins.JoinSide;
import io.lanework.joins.TableScheme;
import io.lanework.joins.internal.flow.OutputShape;
import io.lanework.joins.internal.keys.NormalizedKey;
import io.lanework.joins.internal.match.HashIndex;
import io.lanework.joins.internal.plan.ConditionPlan;
import io.lanework.joins.internal.plan.KeyStatistics;
import io.lanework.joins.internal.plan.TableChoice;
import io.lanework.joins.internal.spec.Condition;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.internal.batch.TupleSource;
import io.lanework.kernels.internal.work.Operation;
import java.util.List;

/** Probe words, the index that they are looked up in, and the filters that their candidates must pass. */
record ProbePass(HashIndex index, TupleSource probe, List<Condition> filters) {
    /** No batch is sampled: a filter without an estimate is taken to pass half of its pairs. */
    static ConditionPlan predicates(NormalizedKey normalized, List<KeyCondition> keys, JoinSpec spec) {
        return ConditionPlan.around(
                normalized, keys, spec, condition -> condition.estimate().orElse(0.5), "streamed");
    }

    /** Indexes build words for the kind of {@code spec}, so that any thread can probe them without allocating. */
    static HashIndex index(
            TupleSource build,
            JoinSide side,
            TableScheme table,
            JoinSpec spec,
            ConditionPlan predicates,
            Operation operation) {
        OutputShape shape = OutputShape.of(spec.kind());
        KeyStatistics statistics = new KeyStatistics(build, build, operation);
        TableFormat scheme = TableChoice.packed(
                TableChoice.choose(table, build, statistics),
                table,
                build,
                spec.rows(side),
                0,
                statistics,
                operation.available());
        boolean oneRowPerKey = shape != OutputShape.PAIRS && shape.keptSide() != side && predicates.areExact();
        HashIndex index = HashIndex.of(build, scheme, oneRowPerKey, statistics.distinct(), operation);
        if (shape != OutputShape.PAIRS && shape.keptSide() == side) {
            index.prepareToSkip();
        }
        return index;
    }
}
