"""Small exports with invented rows, in each site's layout."""
# ruff: noqa: E501

import io
import json
import zipfile
from html import escape

IMDB = """\
Const,Your Rating,Date Rated,Title,Title Type,IMDb Rating,Runtime (mins),Year,Genres,Num Votes,Directors
tt0000101,9,2024-03-14,Café Nuit,Movie,7.5,101,1984,"Crime, Sci-Fi",12345,"A. One,B. Two"
tt0000102,2,2024-04-02,"Up, Then Down",TV Series,6.1,45,2011,Comedy,870,
"""
IMDB_WATCHLIST = """\
Position,Const,Created,Title,Year,Genres,Your Rating,Date Rated
1,tt0000103,2024-05-20,Some Day,1975,Western,,
2,tt0000101,2024-01-20,Café Nuit,1984,"Crime, Sci-Fi",9,2024-03-14
"""
LETTERBOXD = """\
Date,Name,Year,Letterboxd URI,Rating
2023-02-14,The Lodger,1927,https://boxd.it/aaa1,4.5
2023-03-01,The Lodger,1944,https://boxd.it/aaa2,1
2023-03-05,Léa's Boat,2003,https://boxd.it/aaa3,3
"""
LETTERBOXD_WATCHLIST = (
    "Date,Name,Year,Letterboxd URI\n2023-06-20,Far Off,1961,https://boxd.it/aaa4\n"
)
GOODREADS = '''\
Book Id,Title,Author,ISBN,My Rating,Original Publication Year,Date Read,Date Added,Exclusive Shelf
11,"Salt (Tides, #1)",Ann   Writer,"=""0000000011""",4.0,1999,2021/03/14,2020/01/04,read
12,Pepper,Bo Writer,"=""""",0,2005,,2020/02/04,to-read
13,Mace,Cy Writer,"=""""",0,-40,,2020/03/04,currently-reading
'''
AMAZON = """\
ASIN,Order Date,Order Status,Product Name,Shipping Address,Website
0012345678,2024-10-21T13:00:00Z,Closed,A Paper Book,1 Private Lane,Amazon.com
B000000002,2024-09-12T13:00:00Z,Cancelled,A Kettle,1 Private Lane,Amazon.com
B000000003,2024-08-13T13:00:00Z,Closed,Eine Lampe,1 Private Lane,Amazon.de
"""
LASTFM = """\
uts,utc_time,artist,album,track
1710415800,"14 Mar 2024, 11:30","Sun, Moon & Rain",First,One
1709292600,"01 Mar 2024, 11:30","Sun, Moon & Rain",First,Two
1,"01 Jan 1970, 00:00",Up/Down,Second,Three
"""
LASTFM_HEADERLESS = """\
Sun Moon & Rain,First,One,14 Mar 2024 11:30
Up/Down,Second,Three,01 Jan 1970 00:00
"""
NETFLIX = """\
Title,Date
"Fog: Harbour: Season 2: The Bell","3/19/24"
"Fog: Harbour: Season 1: Arrival","3/9/24"
"Heist: Chapter 2","2/2/24"
": Episode 3","2/1/24"
"""
NETFLIX_ACTIVITY = """\
Profile Name,Start Time,Duration,Title,Supplemental Video Type
Ada,2024-03-19 21:00:00,00:47:12,Fog: Staffel 1: Ankunft (Folge 1),
Ada,2024-03-08 20:00:00,00:02:58,Trailer: Heist,TRAILER
Ada,2024-03-07 20:00:00,00:00:21,Glimpse,
Kids,2024-03-01 15:00:00,01:33:10,Sledge,
"""
SUBSCRIPTIONS = """\
Kanal-ID,Kanal-URL,Kanaltitel
UCaaaaaaaaaaaaaaaaaaaaaa,http://www.youtube.com/channel/UCaaaaaaaaaaaaaaaaaaaaaa,Clay Barn
UCbbbbbbbbbbbbbbbbbbbbbb,http://www.youtube.com/channel/UCbbbbbbbbbbbbbbbbbbbbbb,"Käse, Brot"
"""
MYANIMELIST = """\
<?xml version="1.0" encoding="UTF-8" ?>
<myanimelist>
<myinfo><user_name>ada</user_name></myinfo>
<anime><series_animedb_id>11</series_animedb_id><series_title><![CDATA[Tea & Kites]]></series_title>
<my_finish_date>2020-05-00</my_finish_date><my_score>8</my_score><my_status>Completed</my_status></anime>
<anime><series_animedb_id>12</series_animedb_id><series_title>Later</series_title>
<my_finish_date>0000-00-00</my_finish_date><my_score>0</my_score><my_status>Plan to Watch</my_status></anime>
<manga><manga_mangadb_id>11</manga_mangadb_id><manga_title>Ink</manga_title><my_status>Dropped</my_status></manga>
</myanimelist>
"""
TABLES = {
    "imdb": IMDB,
    "imdb-watchlist": IMDB_WATCHLIST,
    "letterboxd": LETTERBOXD,
    "goodreads": GOODREADS,
    "amazon": AMAZON,
    "lastfm": LASTFM,
    "lastfm-headerless": LASTFM_HEADERLESS,
    "netflix": NETFLIX,
}


def video_id(number):
    return f"-v{number:09}"


def takeout_json(titles, phrase="Watched {}"):
    entries = [
        {
            "header": "YouTube",
            "title": phrase.format(title),
            "titleUrl": f"https://www.youtube.com/watch?v={video_id(number)}",
            "subtitles": [{"name": f"Channel {number % 500}", "url": "https://www.youtube.com/@c"}],
            "time": f"2024-09-{number % 28 + 1:02}T18:{number % 60:02}:{number % 59:02}.007Z",
            "products": ["YouTube"],
            "activityControls": ["YouTube watch history"],
        }
        for number, title in enumerate(titles)
    ]
    return json.dumps(entries, indent=2, ensure_ascii=False)


def takeout_html(titles, date="Sep {day}, 2024, 11:{minute:02}:{second:02}\u202fAM PDT", detail=""):
    cells = (
        '<div class="outer-cell"><div><p class="mdl-typography--title">YouTube<br></p></div>'
        '<div class="content-cell mdl-cell">Watched\xa0'
        f'<a href="https://www.youtube.com/watch?v={video_id(number)}">{escape(title)}</a><br>'
        f'<a href="https://www.youtube.com/@c">Channel {number % 500}</a><br>'
        f"{date.format(day=number % 28 + 1, minute=number % 60, second=number % 59)}<br></div>"
        f'<div class="content-cell"><b>Products:</b><br>&emsp;YouTube<br>{detail}</div></div>'
        for number, title in enumerate(titles)
    )
    return f"<html><body>{''.join(cells)}</body></html>"


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()
