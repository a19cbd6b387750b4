package io.lanework.joins.internal.plan;

import io.lanework.joins.JoinAlgorithm;
import io.lanework.joins.JoinOrder;
import io.lanework.joins.internal.keys.Word;
import io.lanework.joins.internal.kind.NullPass;
import io.lanework.joins.internal.match.MWay;
import io.lanework.joins.internal.spec.Condition;
import io.lanework.joins.internal.spec.Key;
import io.lanework.joins.internal.spec.Spec;
import io.lanework.kernels.internal.work.Operation;
import java.util.Locale;
import java.util.StringJoiner;

/** A plan and its reasons, as text with a line for each choice. */
public final class Explanation {
    private final StringJoiner lines = new StringJoiner("\n");
    private final Plan plan;
    private final Estimates estimates;

    private Explanation(Plan plan, Estimates estimates) {
        this.plan = plan;
        this.estimates = estimates;
    }

    public static String of(Plan plan, Estimates estimates, Operation operation) {
        Explanation explanation = new Explanation(plan, estimates);
        explanation.lines.add(plan.spec.toString());
        explanation.algorithm(operation);
        explanation.build();
        explanation.predicates();
        explanation.order();
        return explanation.lines.toString();
    }

    private void algorithm(Operation operation) {
        Strategy strategy = plan.strategy;
        line("algorithm", "%s: %s", strategy.algorithm(), strategy.reason());
        if (strategy.algorithm() == JoinAlgorithm.RADIX_HASH) {
            line(
                    "partitions",
                    "%,d; passes: %d; scatter: %s",
                    1 << strategy.bits(),
                    strategy.passes(),
                    strategy.scatter());
        } else if (strategy.algorithm() == JoinAlgorithm.M_WAY) {
            line("ranges", "%,d; scatter: %s", MWay.ranges(plan.inputs, operation), strategy.scatter());
            if (plan.inputs.buildAscends() || plan.inputs.probeAscends()) {
                line("sorted", "%s, as declared: checked, and then neither moved nor sorted", plan.spec.sorted());
            }
        }
        if (strategy.algorithm() != JoinAlgorithm.M_WAY) {
            line(
                    "table",
                    "%s, %,d bytes in all",
                    strategy.table(),
                    strategy.table().bytesFor(plan.inputs.build().rows()));
        }
        line("workers", "%d of %d", plan.workers(operation), operation.threads());
    }

    private void build() {
        line(
                "build",
                "%s side, %,d rows%s",
                Spec.name(plan.buildSide),
                plan.inputs.build().rows(),
                plan.findsEachRowOnce() ? ", with no row lists" : "");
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

    private void predicates() {
        Word word = plan.predicates.word();
        line("word", "%s: %s", word, plan.predicates.reason());
        for (Key key : word.keys()) {
            line("match", "%s", describe(key));
        }
        for (Condition condition : plan.predicates.filters()) {
            boolean confirms = condition instanceof Key key && word.keys().contains(key);
            line("filter", "%s", confirms ? plan.spec.label(condition) + ", to confirm its hash" : describe(condition));
        }
        if (NullPass.isNeeded(plan.spec)) {
            line("nulls", "a further pass finds the rows that a null leaves undecided");
        }
    }

    private String describe(Condition condition) {
        String origin = condition.estimate().isPresent()
                ? "given"
                : condition instanceof Condition.Custom ? "assumed" : "sampled";
        return String.format(
                Locale.ROOT,
                "%s (%s), selectivity %.2g (%s)",
                plan.spec.label(condition),
                condition,
                estimates.selectivity(condition),
                origin);
    }

    private void order() {
        if (plan.spec.order() != JoinOrder.ANY) {
            line(
                    "order",
                    "%s, %s",
                    plan.spec.order(),
                    plan.needsSorting() ? "by sorting the result" : "as the rows come");
        }
    }

    @SuppressWarnings("AnnotateFormatMethod") // the annotation would be a dependency
    private void line(String topic, String format, Object... values) {
        lines.add(String.format(Locale.ROOT, "  %-11s", topic) + String.format(Locale.ROOT, format, values));
    }
}
