package io.lanework.bench.suite;

import io.lanework.bench.lab.Estimate;
import io.lanework.bench.lab.Figure;
import io.lanework.bench.lab.Trial;
import java.math.BigDecimal;

/** A figure and the bound that it should keep to. */
record Target(String work, Figure figure, Goal goal, double bound) {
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
        return new Target(work, figure, Goal.AT_LEAST, bound);
    }

    static Target atMost(String work, Figure figure, double bound) {
        return new Target(work, figure, Goal.AT_MOST, bound);
    }

    static Target reported(String work, Figure figure) {
        return new Target(work, figure, Goal.NONE, 0);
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
