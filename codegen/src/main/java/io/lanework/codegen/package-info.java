/**
 * Generates what Java cannot abstract for free: the int and long twins of a hot loop, and unrolled networks.
 *
 * <p>A template is a Java file with three additions.
 *
 * <ul>
 *   <li>Directives, in comments: {@code // #variants type=int,long} on the first line, {@code // #for i=0,1} and
 *       {@code // #if type=int}, each closed by {@code // #end}, and {@code // #else}. {@code // #include name} inserts a file
 *       of macros from the same folder. See {@link Template}.
 *   <li>Variables, such as {@code $type$} and {@code $Type$}. See {@link Variables}.
 *   <li>Macros, such as {@code $load(keys, i)}. They stand where a helper method would, because C2 stops inlining
 *       helpers in a method full of vector or segment calls. See {@link Macros}.
 * </ul>
 */
@NullMarked
package io.lanework.codegen;

import org.jspecify.annotations.NullMarked;
