package io.lanework.bench.suite;

import io.lanework.bench.lab.Estimate;
import io.lanework.bench.lab.Figure;
import io.lanework.bench.lab.Trial;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * A figure and the bound that it should keep to.
 *
 * @param table where the benchmarks page has it, or null if it is only for the report
 */
record Target(
        String work,
        Figure figure,
        Goal goal,
        double bound,
        @Nullable PageTable table) {
    enum Goal {
        AT_LEAST,
        AT_MOST,
        /** The figure is only reported. */
        NONE
    }

    /** Lanework has at least {@code factor} times the speed of a peer. */
    static Target outruns(String work, Trial lanework, Trial peer, double factor) {
        return atLeast(work, Figure.ratio(peer.asPeer(), lanework), factor);
    }

    /** Lanework's speed as a multiple of a peer's, without a bound. */
    static Target beside(String work, Trial lanework, Trial peer) {
        return reported(work, Figure.ratio(peer.asPeer(), lanework));
    }

    static Target atLeast(String work, Figure figure, double bound) {
        return new Target(work, figure, Goal.AT_LEAST, bound, null);
    }

    static Target atMost(String work, Figure figure, double bound) {
        return new Target(work, figure, Goal.AT_MOST, bound, null);
    }

    static Target reported(String work, Figure figure) {
        return new Target(work, figure, Goal.NONE, 0, null);
    }

    /** Makes it a row of the benchmarks page. There its work has no group, so it must tell the row from all others. */
    Target on(PageTable chosen) {
        return new Target(work, figure, goal, bound, chosen);
    }

    Target in(String sitting) {
        return new Target(work, figure.in(sitting), goal, bound, table);
    }

    boolean isOnPage() {
        return table != null;
    }

    String describeBound() {
        String number = BigDecimal.valueOf(bound).stripTrailingZeros().toPlainString();
        return switch (goal) {
            case AT_LEAST -> "at least " + number;
            case AT_MOST -> "at most " + number;
            case NONE -> "";
        };
    }

    String verdict(Estimate measured) {
        if (goal == Goal.NONE) {
            return "";
        }
        double margin = goal == Goal.AT_LEAST ? measured.value() - bound : bound - measured.value();
        return (margin >= 0 ? "met" : "missed") + (Math.abs(margin) < measured.error() ? ", within the error" : "");
    }
}
