package io.lanework.bench.lab;

import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.results.format.ResultFormatFactory;
import org.openjdk.jmh.results.format.ResultFormatType;

/** What became of each trial. */
public final class Results {
    private final Map<Trial, RunResult> measured = new LinkedHashMap<>();
    private final Map<Trial, String> excuses = new LinkedHashMap<>();
    private boolean failed;

    Results() {}

    void add(Trial trial, RunResult result) {
        measured.put(trial, result);
    }

    void skip(Trial trial, String reason) {
        excuses.put(trial, "skipped: " + reason);
    }

    void fail(Trial trial, String reason) {
        excuses.put(trial, "failed: " + reason);
        failed = true;
    }

    /** Whether a benchmark crashed or got a wrong answer. */
    public boolean anyFailed() {
        return failed;
    }

    /** Empty unless all of the figure's trials were measured. */
    public Optional<Estimate> value(Figure figure, Width width) {
        return figure.trials().stream().allMatch(trial -> measured.containsKey(trial.orAt(width)))
                ? Optional.of(figure.formula().apply(trial -> Objects.requireNonNull(measured.get(trial.orAt(width)))))
                : Optional.empty();
    }

    /** Why a figure has no value. */
    public Optional<String> excuse(Figure figure, Width width) {
        return figure.trials().stream()
                .map(trial -> excuses.get(trial.orAt(width)))
                .filter(Objects::nonNull)
                .findFirst();
    }

    public Collection<Trial> measuredTrials() {
        return measured.keySet();
    }

    public Collection<RunResult> runs() {
        return measured.values();
    }

    public void writeJson(Path file) {
        ResultFormatFactory.getInstance(ResultFormatType.JSON, file.toString()).writeOut(runs());
    }
}
