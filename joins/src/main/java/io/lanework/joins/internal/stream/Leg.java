package io.lanework.joins.internal.stream;

import io.lanework.hash.internal.scheme.Scheme;
import io.lanework.joins.JoinSide;
import io.lanework.joins.TableScheme;
import io.lanework.joins.internal.flow.Shape;
import io.lanework.joins.internal.keys.Word;
import io.lanework.joins.internal.match.HashIndex;
import io.lanework.joins.internal.plan.Predicates;
import io.lanework.joins.internal.plan.Tables;
import io.lanework.joins.internal.plan.Traits;
import io.lanework.joins.internal.spec.Condition;
import io.lanework.joins.internal.spec.Key;
import io.lanework.joins.internal.spec.Spec;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.radix.internal.Source;
import java.util.List;

/** Probe words, the index that they are looked up in, and the filters that their candidates must pass. */
record Leg(HashIndex index, Source probe, List<Condition> filters) {
    /** No batch is sampled: a filter without an estimate is taken to pass half of its pairs. */
    static Predicates predicates(Word word, List<Key> keys, Spec spec) {
        return Predicates.around(
                word, keys, spec, condition -> condition.estimate().orElse(0.5), "streamed");
    }

    /** Indexes build words for the kind of {@code spec}, so that any thread can probe them without allocating. */
    static HashIndex index(
            Source build, JoinSide side, TableScheme table, Spec spec, Predicates predicates, Operation operation) {
        Shape shape = Shape.of(spec.kind());
        Traits traits = new Traits(build, build, operation);
        Scheme scheme = Tables.packed(
                Tables.choose(table, build, traits), table, build, spec.rows(side), 0, traits, operation.available());
        boolean oneRowAWord = shape != Shape.PAIRS && shape.keptSide() != side && predicates.areExact();
        HashIndex index = HashIndex.of(build, scheme, oneRowAWord, traits.distinct(), operation);
        if (shape != Shape.PAIRS && shape.keptSide() == side) {
            index.prepareToSkip();
        }
        return index;
    }
}
