<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="scenery" tilewidth="64" tileheight="80" tilecount="3" columns="0">
 <tile id="0">
  <image source="tree.png" width="64" height="80"/>
 </tile>
 <tile id="1">
  <image source="bush.png" width="32" height="16"/>
 </tile>
 <tile id="2">
  <image source="arch.png" width="48" height="48"/>
 </tile>
</tileset>
