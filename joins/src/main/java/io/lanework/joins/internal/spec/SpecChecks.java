package io.lanework.joins.internal.spec;

import static io.lanework.joins.internal.spec.JoinSpec.name;

import io.lanework.joins.JoinAlgorithm;
import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinOrder;
import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.flow.OutputShape;
import java.util.stream.IntStream;

/** Refuses a description of a join whose parts do not fit together. */
public final class SpecChecks {
    private SpecChecks() {}

    /** Checks what only the whole description shows, such as that the kind returns the side of each output column. */
    public static void checkWhole(JoinSpec spec) {
        if (!(spec.conditions.size() == 1 && spec.conditions.getFirst() instanceof KeyCondition)) {
            checkConditions(spec);
        }
        for (int i = 0; i < spec.output.columns().size(); i++) {
            JoinSide side = spec.output.columns().get(i).side();
            if (!OutputShape.of(spec.kind).has(side)) {
                throw new IllegalArgumentException(
                        "output column " + i + " is of the " + name(side) + " side, but " + spec.kind + " returns only "
                                + name(side.other()) + " rows; select none of it, or use another kind");
            }
        }
    }

    private static void checkConditions(JoinSpec spec) {
        if (spec.columns().isEmpty()) {
            throw new IllegalArgumentException(
                    "the join has no keys and compares no columns; call where with two columns, or asOf");
        }
        if (spec.order == JoinOrder.KEYS && spec.conditions.stream().noneMatch(JoinSpec::wasNamedAsKey)) {
            throw new IllegalArgumentException("the order is KEYS, but the join has none; use LEFT_ROWS");
        }
        if (spec.asOf() != null && (spec.kind == JoinKind.MARK || spec.kind == JoinKind.NULL_AWARE_ANTI)) {
            throw new IllegalArgumentException("the kind is " + spec.kind
                    + ", but in an as-of join a null is never unknown; use LEFT, LEFT_SEMI or LEFT_ANTI");
        }
        if (spec.asOf() != null && spec.algorithm != JoinAlgorithm.AUTO && spec.algorithm != JoinAlgorithm.INEQUALITY) {
            throw new IllegalArgumentException("the algorithm is " + spec.algorithm
                    + ", but an as-of join is always INEQUALITY; leave it at AUTO");
        }
    }

    /** Returns a checked copy of where the partitions of a side start. */
    static int[] offsets(JoinSpec spec, JoinSide side, int[] given) {
        int[] offsets = given.clone();
        if (offsets.length < 2
                || offsets[0] != 0
                || offsets[offsets.length - 1] != spec.rows(side)
                || IntStream.range(1, offsets.length).anyMatch(i -> offsets[i] < offsets[i - 1])) {
            throw new IllegalArgumentException(
                    name(side) + "Offsets must rise from 0 to " + spec.rows(side) + ", the rows of that side");
        }
        return offsets;
    }
}
