package io.lanework.joins.internal.plan;

import io.lanework.hash.internal.scheme.TableFormat;
import io.lanework.joins.JoinOrder;
import io.lanework.joins.JoinSide;
import io.lanework.joins.Materialization;
import io.lanework.joins.internal.driver.NullPass;
import io.lanework.joins.internal.inequality.InequalityJoin;
import io.lanework.joins.internal.inequality.InequalityMatch;
import io.lanework.joins.internal.keys.KeyFilter;
import io.lanework.joins.internal.keys.NormalizedKey;
import io.lanework.joins.internal.match.NoPartitionJoin;
import io.lanework.joins.internal.match.RadixHashJoin;
import io.lanework.joins.internal.match.SortMergeJoin;
import io.lanework.joins.internal.output.CarriedColumns;
import io.lanework.joins.internal.output.SidePlan;
import io.lanework.joins.internal.spec.Condition;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.joins.internal.spec.OutputSpec;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.exec.CacheSizes;
import io.lanework.kernels.internal.exec.Operation;
import java.util.Locale;
import java.util.Objects;
import java.util.StringJoiner;

/** A plan and its reasons, as text with a line for each choice. */
public final class Explanation {
    private final StringJoiner lines = new StringJoiner("\n");
    private final JoinPlan plan;
    private final Selectivities selectivities;

    private Explanation(JoinPlan plan, Selectivities selectivities) {
        this.plan = plan;
        this.selectivities = selectivities;
    }

    public static String of(JoinPlan plan, Selectivities selectivities, Operation operation) {
        Explanation explanation = new Explanation(plan, selectivities);

        plan.spec.rewrites.forEach(rewrite -> explanation.line("first", "%s", rewrite));
        explanation.algorithm(operation);
        explanation.build();
        explanation.conditions();
        explanation.order();
        explanation.output();
        return explanation.lines.toString();
    }

    private void algorithm(Operation operation) {
        line("algorithm", "%s: %s", plan.algorithm(), plan.reason);
        switch (plan.strategy) {
            case NoPartitionJoin whole -> table(whole.table(), whole.distinct());
            case InequalityJoin _ -> {}
            case RadixHashJoin radix -> {
                line(
                        "partitions",
                        "%,d, %s",
                        radix.partitions(plan.inputs),
                        Objects.toString(radix.plan(), "IMPLICIT"));
                table(radix.table(), plan.statistics.distinct() / radix.partitions(plan.inputs));
            }
            case SortMergeJoin merge -> {
                line("ranges", "%,d; scatter: %s", merge.ranges(plan.inputs, operation), merge.scatter());
                if (plan.inputs.buildAscends() || plan.inputs.probeAscends()) {
                    line("sorted", "%s, as declared: checked, and then neither moved nor sorted", plan.spec.sorted);
                } else if (plan.conditions.normalizedKey().mayAscend()) {
                    line("sorted", "a side that proves to ascend is neither moved nor sorted");
                }
            }
        }
        if (plan.usesBloomFilter) {
            line(
                    "bloom",
                    "a filter of %,d bytes drops probe rows",
                    KeyFilter.bytesFor(plan.statistics.distinct(), operation));
        }
        line("sample", "%s", plan.statistics);
        CacheSizes caches = operation.caches();
        line(
                "machine",
                "%d of %d threads; L2 %,d KiB; L3 %,d KiB",
                plan.workers(operation),
                operation.workers.threads(),
                caches.level2() >> 10,
                caches.level3() >> 10);
        line("memory", "at most %,d bytes", MemoryBound.of(plan, operation));
    }

    private void table(TableFormat scheme, long words) {
        line("table", "%s, %,d bytes", scheme, scheme.bytesFor(words));
    }

    private void build() {
        line(
                "build",
                "%s side, %,d rows%s",
                JoinSpec.name(plan.buildSide),
                plan.inputs.build().rows(),
                plan.inputs.oneRowPerKey() ? ", with no row lists" : "");
        if (!Double.isNaN(plan.duplicates)) {
            line(
                    "duplicates",
                    "%s: %.0f%% of the first rows",
                    plan.dropsDuplicates ? "dropped" : "kept",
                    100 * plan.duplicates);
        } else if (plan.dropsDuplicates) {
            line("duplicates", "dropped, as tuned");
        }
    }

    private void conditions() {
        NormalizedKey normalized = plan.conditions.normalizedKey();
        if (plan.strategy instanceof InequalityJoin join) {
            inequalities(join.match());
        } else {
            line("key", "%s: %s", normalized, plan.conditions.reason());
            for (KeyCondition key : normalized.keys()) {
                line("match", "%s", describe(key));
            }
        }
        for (Condition condition : plan.conditions.filters()) {
            boolean confirms =
                    condition instanceof KeyCondition key && normalized.keys().contains(key);
            line("filter", "%s", confirms ? plan.spec.label(condition) + ", to confirm its hash" : describe(condition));
        }
        if (NullPass.isNeeded(plan.spec)) {
            line("nulls", "a further pass finds the rows that a null leaves undecided");
        }
    }

    private void inequalities(InequalityMatch match) {
        match.keys().forEach(key -> line("match", "%s", describe(key)));
        Condition.AsOf asOf = plan.spec.asOf();
        if (asOf != null) {
            line(
                    "nearest",
                    "%s: the %s",
                    asOf.times(),
                    asOf.times().isLess(JoinSide.LEFT) ? "first row of the next time" : "last row of the latest time");
            return;
        }

        for (Condition inequality : match.inequalities()) {
            line(
                    "range",
                    "%s, by %s",
                    describe(inequality),
                    match.keepsOnlyExtremes() ? "each key's extreme" : "a search in sorted rows");
        }
    }

    private String describe(Condition condition) {
        if (condition instanceof Condition.AsOf asOf) {
            return "the tolerance of " + asOf.tolerance();
        }
        String origin = condition.estimate().isPresent()
                ? "given"
                : condition instanceof Condition.Custom ? "assumed" : "sampled";
        return String.format(
                Locale.ROOT,
                "%s (%s), selectivity %.2g (%s)",
                plan.spec.label(condition),
                condition,
                selectivities.selectivity(condition),
                origin);
    }

    private void output() {

        for (JoinSide side : JoinSide.values()) {
            if (!plan.spec.restrictions(side).isEmpty()) {
                line("restrict", "%s side, by a bitmap", JoinSpec.name(side));
            }
        }
        OutputSpec output = plan.spec.output;
        for (int i = 0; i < output.columns().size(); i++) {
            OutputSpec.Selected column = output.columns().get(i);
            SidePlan side = plan.output(column.side());
            CarriedColumns carried = side.carried();
            String how = carried != null
                    ? ", within " + carried.bits() + " bits beside each key"
                    : side.ways().get(output.placeInSide(i)) == Materialization.EARLY
                            ? ", moved to its partition"
                            : side.byRow() && column.data().codesWithNulls().type() != ColumnType.BINARY
                                    ? ", from a copy by rows"
                                    : "";
            line(
                    "column " + i,
                    "%s %s: %s%s",
                    JoinSpec.name(column.side()),
                    column.data().type(),
                    side.ways().get(output.placeInSide(i)),
                    how);
        }
    }

    private void order() {
        if (plan.spec.order != JoinOrder.ANY) {
            line(
                    "order",
                    "%s, %s",
                    plan.spec.order,
                    plan.needsSorting() ? "by sorting the result" : "as the rows come");
        }
    }

    @SuppressWarnings("AnnotateFormatMethod") // the annotation would be a dependency
    private void line(String topic, String format, Object... values) {
        lines.add(String.format(Locale.ROOT, "  %-11s", topic) + String.format(Locale.ROOT, format, values));
    }
}
