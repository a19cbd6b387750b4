package io.lanework.spark.internal;

import java.util.List;
import java.util.Map;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** Converts to and from Scala's collections. */
public final class Scala {
    private Scala() {}

    public static <T> List<T> list(Seq<T> elements) {
        return CollectionConverters.asJava(elements);
    }

    public static <T> Seq<T> seq(List<T> elements) {
        return CollectionConverters.asScala(elements).toSeq();
    }

    public static <K, V> scala.collection.immutable.Map<K, V> map(Map<K, V> entries) {
        return scala.collection.immutable.Map.from(CollectionConverters.asScala(entries));
    }
}
