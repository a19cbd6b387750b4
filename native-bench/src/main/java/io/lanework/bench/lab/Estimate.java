package io.lanework.bench.lab;

import java.util.Locale;
import org.openjdk.jmh.util.Statistics;

/** A measured number, and half the width of its 95% confidence interval. */
public record Estimate(double value, double error) {
    static Estimate meanOf(Statistics samples) {
        return new Estimate(samples.getMean(), samples.getN() > 2 ? samples.getMeanErrorAt(0.95) : 0);
    }

    /** The two errors are taken to be independent. */
    Estimate over(Estimate divisor) {
        double ratio = value / divisor.value;
        return new Estimate(ratio, Math.hypot(error, ratio * divisor.error) / divisor.value);
    }

    @Override
    public String toString() {
        int decimals = value <= 0
                ? 0
                : value >= 0.1 && value < 1 ? 2 : Math.clamp(2 - (long) Math.floor(Math.log10(value)), 0, 6);
        return String.format(Locale.ROOT, "%,." + decimals + "f", value)
                + (error == 0 ? "" : String.format(Locale.ROOT, " ± %,." + decimals + "f", error));
    }
}
