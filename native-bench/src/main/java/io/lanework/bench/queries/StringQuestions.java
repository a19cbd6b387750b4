package io.lanework.bench.queries;

import io.lanework.aggregate.GroupBy;
import io.lanework.bench.data.RandomTables;
import io.lanework.bench.data.Table;
import io.lanework.kernels.Column;
import io.lanework.kernels.Predicates;
import java.net.URL;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Filters and groupings on {@linkplain RandomTables#forStrings a table of strings}. */
final class StringQuestions {
    private static final String URL = RandomTables.url(7);
    private static final String HOST = "https://www3.example.com/";
    private static final List<String> WORDS =
            IntStream.range(0, 256).mapToObj(RandomTables::word).toList();

    static final List<Query> ALL = List.of(
            count(
                    "equal on four short phrases",
                    "phrase = 'DELIVER IN PERSON'",
                    (is, x) -> is.equal(x.get("phrase"), "DELIVER IN PERSON")),
            count("equal on URLs", "url = '" + URL + "'", (is, x) -> is.equal(x.get("url"), URL)),
            count(
                    "in with 256 words",
                    "word IN ('" + String.join("', '", WORDS) + "')",
                    (is, x) -> is.in(x.get("word"), WORDS.toArray())),
            count(
                    "startsWith on URLs",
                    "starts_with(url, '" + HOST + "')",
                    (is, x) -> is.startsWith(x.get("url"), HOST)),
            Query.table("sum by skewed URLs", "SELECT sum(v)::BIGINT, url FROM x GROUP BY url", engine -> {
                Table x = engine.table("x");
                return engine.group(GroupBy.on(x.get("url")).sum(x.get("v")), "url, sum")
                        .pick("sum", "url");
            }),
            Query.table("min of URLs by 100 keys", "SELECT k, min(url) FROM x GROUP BY k", engine -> {
                Table x = engine.table("x");
                return engine.group(GroupBy.on(x.get("k")).min(x.get("url")), "k, min");
            }));

    private StringQuestions() {}

    private static Query count(String name, String condition, BiFunction<Predicates, Table, Column> test) {
        return Query.report(
                name,
                "SELECT count(*) FROM x WHERE " + condition,
                engine -> engine.group(
                        GroupBy.on().count().restrict(test.apply(engine.predicates(), engine.table("x"))), "count"));
    }
}
