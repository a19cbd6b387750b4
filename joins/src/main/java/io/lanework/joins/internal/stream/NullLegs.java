package io.lanework.joins.internal.stream;

import io.lanework.joins.JoinSide;
import io.lanework.joins.TableScheme;
import io.lanework.joins.internal.keys.Word;
import io.lanework.joins.internal.match.HashIndex;
import io.lanework.joins.internal.plan.Predicates;
import io.lanework.joins.internal.spec.Key;
import io.lanework.joins.internal.spec.Spec;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.radix.internal.Source;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * What the null pass is to a whole join. Each pattern of nulls in a probe batch meets each in the build side, on the keys that
 * are null in neither. The index that this takes is built when it is first wanted, and then kept.
 */
final class NullLegs implements AutoCloseable {
    private record Wanted(int buildPattern, BitSet ignoredKeys) {}

    private final JoinSide side;
    private final List<NullPattern> patterns;
    private final Workspace workspace;
    private final Map<Wanted, HashIndex> indexes = new HashMap<>();
    private final List<Operation> owners = new ArrayList<>();

    NullLegs(Spec spec, JoinSide side, Workspace workspace, Operation operation) {
        this.side = side;
        this.workspace = workspace;
        patterns = NullPattern.of(spec, side, operation);
    }

    /** Returns the legs that find the pairs which only a null keeps from being partners. */
    List<Leg> of(Spec batch, Operation operation) {
        List<Leg> legs = new ArrayList<>();
        for (NullPattern probe : NullPattern.of(batch, side.other(), operation)) {
            for (int pattern = 0; pattern < patterns.size(); pattern++) {
                BitSet ignored = (BitSet) probe.nullKeys().clone();
                ignored.or(patterns.get(pattern).nullKeys());
                if (!ignored.isEmpty()) {
                    legs.add(leg(batch, probe, new Wanted(pattern, ignored)));
                }
            }
        }
        return legs;
    }

    private Leg leg(Spec batch, NullPattern probe, Wanted wanted) {
        List<Key> keys = batch.keys();
        List<Key> equal = IntStream.range(0, keys.size())
                .filter(key -> !wanted.ignoredKeys.get(key))
                .mapToObj(keys::get)
                .toList();
        Predicates predicates = Leg.predicates(Word.hashOf(equal), equal, batch);
        return new Leg(
                index(wanted, batch, predicates),
                predicates.word().source(side.other(), batch, probe.rows()),
                predicates.filters());
    }

    private synchronized HashIndex index(Wanted wanted, Spec batch, Predicates predicates) {
        return indexes.computeIfAbsent(wanted, _ -> {
            Source build = predicates
                    .word()
                    .source(side, batch, patterns.get(wanted.buildPattern).rows());
            Operation owner = Operation.begin(workspace);
            try {
                HashIndex index = Leg.index(build, side, TableScheme.LINEAR, batch, predicates, owner);
                owners.add(owner);
                return index;
            } catch (RuntimeException | Error e) {
                owner.close();
                throw e;
            }
        });
    }

    synchronized long bytes() {
        return owners.stream().mapToLong(owner -> owner.meter().bytes()).sum();
    }

    @Override
    public synchronized void close() {
        owners.forEach(Operation::close);
    }
}
