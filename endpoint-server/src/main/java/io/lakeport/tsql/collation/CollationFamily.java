package io.lakeport.tsql.collation;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * The part of a Windows collation's name that stands for a language, such as {@code Finnish_Swedish}.
 *
 * @param locale the BCP 47 tag under which ICU has the language's order
 * @param versions those that SQL Server has; 0 is the name without a number
 */
record CollationFamily(String name, int lcid, int codePage, String locale, List<Integer> versions) {
    static final List<CollationFamily> ALL =
            """
            Latin1_General 409 1252 en 0 100
            Albanian 41C 1250 sq 0 100
            Arabic 401 1256 ar 0 100
            Azeri_Cyrillic 82C 1251 ru 100
            Azeri_Latin 42C 1254 az 100
            Bosnian_Cyrillic 201A 1251 bs-Cyrl 100
            Bosnian_Latin 141A 1250 bs 100
            Chinese_Hong_Kong_Stroke C04 950 zh-u-co-stroke 90
            Chinese_PRC 804 936 zh-u-co-pinyin 0 90
            Chinese_PRC_Stroke 20804 936 zh-u-co-stroke 0 90
            Chinese_Simplified_Pinyin 804 936 zh-u-co-pinyin 100
            Chinese_Simplified_Stroke_Order 20804 936 zh-u-co-stroke 100
            Chinese_Taiwan_Bopomofo 30404 950 zh-u-co-zhuyin 0 90
            Chinese_Taiwan_Stroke 404 950 zh-u-co-stroke 0 90
            Chinese_Traditional_Bopomofo 30404 950 zh-u-co-zhuyin 100
            Chinese_Traditional_Pinyin 1404 950 zh-u-co-pinyin 100
            Chinese_Traditional_Stroke_Count 404 950 zh-u-co-stroke 100
            Chinese_Traditional_Stroke_Order 21404 950 zh-u-co-stroke 100
            Croatian 41A 1250 hr 0 100
            Cyrillic_General 419 1251 ru 0 100
            Czech 405 1250 cs 0 100
            Danish_Norwegian 406 1252 da 0
            Danish_Greenlandic 406 1252 da 100
            Estonian 425 1257 et 0 100
            Finnish_Swedish 40B 1252 sv 0 100
            French 40C 1252 fr-u-kb 0 100
            Georgian_Modern_Sort 10437 1252 ka 0 100
            German_PhoneBook 10407 1252 de-u-co-phonebk 0 100
            Greek 408 1253 el 0 100
            Hebrew 40D 1255 he 0 100
            Hungarian 40E 1250 hu 0 100
            Icelandic 40F 1252 is 0 100
            Japanese 411 932 ja 0 90
            Japanese_Bushu_Kakusu 40411 932 ja-u-co-unihan 100 140
            Japanese_Unicode 10411 932 en 0
            Japanese_XJIS 411 932 ja 100 140
            Kazakh 43F 1251 kk 90 100
            Korean 412 949 ko 90 100
            Korean_Wansung 412 949 ko 0
            Latvian 426 1257 lv 0 100
            Lithuanian 427 1257 lt 0 100
            Macedonian_FYROM 42F 1251 mk 90 100
            Modern_Spanish C0A 1252 es 0 100
            Norwegian 414 1252 no 100
            Persian 429 1256 fa 100
            Polish 415 1250 pl 0 100
            Romanian 418 1250 ro 0 100
            Serbian_Cyrillic C1A 1251 sr 100
            Serbian_Latin 81A 1250 sr-Latn 100
            Slovak 41B 1250 sk 0 100
            Slovenian 424 1250 sl 0 100
            Thai 41E 874 th 0 100
            Traditional_Spanish 40A 1252 es-u-co-trad 0 100
            Turkish 41F 1254 tr 0 100
            Ukrainian 422 1251 uk 0 100
            Urdu 420 1256 ur 100
            Uzbek_Latin 443 1254 uz 90 100
            Vietnamese 42A 1258 vi 0 100
            Welsh 452 1252 cy 100
            """.lines().map(CollationFamily::read).toList();

    static Optional<CollationFamily> named(String name) {
        return ALL.stream().filter(family -> family.name.equalsIgnoreCase(name)).findFirst();
    }

    static List<CollationFamily> withLcid(int lcid) {
        return ALL.stream().filter(family -> family.lcid == lcid).toList();
    }

    String nameIn(int version) {
        return version == 0 ? name : name + "_" + version;
    }

    private static CollationFamily read(String line) {
        String[] fields = line.split(" ");
        return new CollationFamily(
                fields[0],
                Integer.parseInt(fields[1], 16),
                Integer.parseInt(fields[2]),
                fields[3],
                Arrays.stream(fields).skip(4).map(Integer::valueOf).toList());
    }
}
