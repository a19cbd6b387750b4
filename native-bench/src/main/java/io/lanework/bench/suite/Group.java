package io.lanework.bench.suite;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Targets whose figures mean the same.
 *
 * @param quick whether the quick suite has them. Its charts then reuse their results; any other group is a sitting of its own.
 */
record Group(String title, boolean quick, List<Target> targets) {
    static Group quick(String title, Stream<Target> targets) {
        return new Group(title, true, targets.toList());
    }

    static Group of(String title, Stream<Target> targets) {
        return new Group(
                title,
                false,
                targets.map(target ->
                                new Target(target.work(), target.figure().in(title), target.goal(), target.bound()))
                        .toList());
    }

    static Group of(String title, Target... targets) {
        return of(title, Stream.of(targets));
    }

    Group keeping(Predicate<String> name) {
        return new Group(
                title,
                quick,
                targets.stream()
                        .filter(target -> name.test(title + ": " + target.work()))
                        .toList());
    }
}
