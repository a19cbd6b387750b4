package io.lanework.joins.internal.stream;

import io.lanework.joins.JoinSide;
import io.lanework.joins.TableScheme;
import io.lanework.joins.internal.keys.NormalizedKey;
import io.lanework.joins.internal.match.HashIndex;
import io.lanework.joins.internal.plan.ConditionPlan;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.batch.TupleSource;
import io.lanework.kernels.internal.work.Operation;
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

    NullLegs(JoinSpec spec, JoinSide side, Workspace workspace, Operation operation) {
        this.side = side;
        this.workspace = workspace;
        patterns = NullPattern.of(spec, side, operation);
    }

    /** Returns the legs that find the pairs which only a null keeps from being partners. */
    List<ProbePass> of(JoinSpec batch, Operation operation) {
        List<ProbePass> legs = new ArrayList<>();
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

    private ProbePass leg(JoinSpec batch, NullPattern probe, Wanted wanted) {
        List<KeyCondition> keys = batch.keys();
        List<KeyCondition> equal = IntStream.range(0, keys.size())
                .filter(key -> !wanted.ignoredKeys.get(key))
                .mapToObj(keys::get)
                .toList();
        ConditionPlan predicates = ProbePass.predicates(NormalizedKey.hashOf(equal), equal, batch);
        return new ProbePass(
                index(wanted, batch, predicates),
                predicates.normalizedKey().source(side.other(), batch, probe.rows()),
                predicates.filters());
    }

    private synchronized HashIndex index(Wanted wanted, JoinSpec batch, ConditionPlan predicates) {
        return indexes.computeIfAbsent(wanted, _ -> {
            TupleSource build = predicates
                    .normalizedKey()
                    .source(side, batch, patterns.get(wanted.buildPattern).rows());
            Operation owner = Operation.begin(workspace);
            try {
                HashIndex index = ProbePass.index(build, side, TableScheme.LINEAR, batch, predicates, owner);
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
