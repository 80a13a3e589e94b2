package io.lakeport.plan.functions.library.culture;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** .NET's custom numeric formats, such as {@code #,##0.00;(#,##0.00)}. */
record CustomNumberFormat(Culture.Numbers culture) {
    private static final Pattern TOKEN =
            Pattern.compile("'[^']*+'?|\"[^\"]*+\"?|\\\\.?|[eE][+-]?0++|.", Pattern.DOTALL);

    /** Up to three sections stand for positive numbers, negative numbers and zero. */
    String format(BigDecimal number, String format) {
        List<List<String>> sections = new ArrayList<>(List.of(new ArrayList<>()));
        for (Matcher token = TOKEN.matcher(format); token.find(); ) {
            if (token.group().equals(";")) {
                sections.add(new ArrayList<>());
            } else {
                sections.get(sections.size() - 1).add(token.group());
            }
        }
        int index = section(sections, number.signum() < 0 ? 1 : 0);
        Section section = new Section(sections.get(index));
        if (section.rounded(number).signum() == 0) {
            return new Section(sections.get(section(sections, 2))).write(BigDecimal.ZERO, culture);
        }
        return (number.signum() < 0 && index == 0 ? "-" : "") + section.write(section.rounded(number), culture);
    }

    private static int section(List<List<String>> sections, int wanted) {
        return wanted < sections.size() && !sections.get(wanted).isEmpty() ? wanted : 0;
    }

    private static final class Section {
        private final List<String> tokens;
        private int wholePlaces;
        private int leastWhole;
        private int decimalPlaces;
        private int leastDecimals;
        private int shift;
        private boolean grouped;
        private boolean scientific;

        Section(List<String> tokens) {
            this.tokens = tokens;
            boolean afterPoint = false;
            int commas = 0;
            for (String token : tokens) {
                if (isPlace(token) && afterPoint) {
                    decimalPlaces++;
                    leastDecimals = token.equals("0") ? decimalPlaces : leastDecimals;
                } else if (isPlace(token)) {
                    wholePlaces++;
                    leastWhole += token.equals("0") || leastWhole > 0 ? 1 : 0;
                    grouped |= commas > 0;
                    commas = 0;
                }
                commas += token.equals(",") && wholePlaces > 0 && !afterPoint ? 1 : 0;
                shift += token.equals("%") ? 2 : token.equals("‰") ? 3 : 0;
                afterPoint |= token.equals(".");
                scientific |= isExponent(token);
            }
            // Commas just before the point each divide by a thousand.
            shift -= 3 * commas;
        }

        BigDecimal rounded(BigDecimal number) {
            BigDecimal scaled = number.abs().scaleByPowerOfTen(shift);
            return scientific
                    ? scaled.round(new MathContext(wholePlaces + decimalPlaces, RoundingMode.HALF_UP))
                    : scaled.setScale(decimalPlaces, RoundingMode.HALF_UP);
        }

        String write(BigDecimal rounded, Culture.Numbers culture) {
            int exponent =
                    scientific && rounded.signum() != 0 ? StandardNumberFormat.magnitude(rounded) + 1 - wholePlaces : 0;
            BigInteger units =
                    rounded.scaleByPowerOfTen(decimalPlaces - exponent).toBigInteger();
            String digits = StandardNumberFormat.padded(
                    units.signum() == 0 ? "" : units.toString(), leastWhole + decimalPlaces);
            int whole = digits.length() - decimalPlaces;
            int end = digits.length();
            while (end > whole + leastDecimals && digits.charAt(end - 1) == '0') {
                end--;
            }
            StringBuilder text = new StringBuilder();
            int written = 0;
            int places = 0;
            boolean afterPoint = false;
            for (String token : tokens) {
                boolean point = token.equals(".") && !afterPoint;
                places += isPlace(token) ? 1 : 0;
                if (isPlace(token) || point) {
                    // The first place also takes the digits that have none of their own.
                    for (; written < Math.min(end, whole - wholePlaces + places); written++) {
                        boolean endsGroup = grouped && culture.startsGroup(whole - written - 1);
                        text.append(digits.charAt(written)).append(endsGroup ? culture.group() : "");
                    }
                    text.append(point && end > whole ? culture.point() : "");
                    afterPoint |= point;
                } else {
                    text.append(isExponent(token) ? exponent(token, exponent) : literal(token));
                }
            }
            return text.toString();
        }

        private static boolean isPlace(String token) {
            return token.equals("0") || token.equals("#");
        }

        private static boolean isExponent(String token) {
            return token.length() > 1 && Character.toUpperCase(token.charAt(0)) == 'E';
        }

        private static String exponent(String token, int exponent) {
            String sign = exponent < 0 ? "-" : token.contains("+") ? "+" : "";
            return token.charAt(0)
                    + sign
                    + StandardNumberFormat.padded(
                            String.valueOf(Math.abs(exponent)), token.length() - token.indexOf('0'));
        }

        private static String literal(String token) {
            return switch (token.charAt(0)) {
                case '.', ',' -> "";
                case '\\' -> token.substring(1);
                case '\'', '"' -> token.replace(token.substring(0, 1), "");
                default -> token;
            };
        }
    }
}
