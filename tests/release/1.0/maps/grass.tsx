<?xml version="1.0" encoding="UTF-8"?>
<tileset name="grass" tilewidth="16" tileheight="16" tilecount="4" columns="4">
 <tile id="2"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="3"><objectgroup><object id="1" x="0" y="0" width="16" height="16"/></objectgroup></tile>
</tileset>
